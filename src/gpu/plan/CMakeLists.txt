target_sources(sightline_gpu PRIVATE
    buffer_pool.cpp buffer_store.cpp plan_builder.cpp program_list.cpp programs.cpp shader_code.cpp)

sightline_add_pass(fill_words shaders/transfer_words.comp)
sightline_add_pass(copy_words shaders/transfer_words.comp DEFINES COPIES)

# For the conformance kit.
sightline_add_pass(stand_in shaders/stand_in.comp)
sightline_add_pass(stand_in_with_depth shaders/stand_in.comp DEFINES DEPTH)
