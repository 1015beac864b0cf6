// The planner chooses the workgroup's width. gl_WorkGroupSize would not survive translation for
// OpenGL, so it has a name of its own.
layout(local_size_x = 128, local_size_x_id = 1) in;
layout(constant_id = 1) const uint width = 128u;
