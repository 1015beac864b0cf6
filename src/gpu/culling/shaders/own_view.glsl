// The parts of the workgroup's view. They are read where they lie: with a copy in shared memory,
// Mesa's software drivers take four times as long to compile.
#define view views[view_index].constants
#define work views[view_index].work
#define casters views[view_index].casters
#define view_planes views[view_index].planes
