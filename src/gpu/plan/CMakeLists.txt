target_sources(sightline_gpu PRIVATE
    buffer_pool.cpp buffer_store.cpp plan_builder.cpp program_list.cpp programs.cpp shader_code.cpp)

sightline_add_pass(fill_words shaders/transfer_words.comp)
sightline_add_pass(copy_words shaders/transfer_words.comp DEFINES COPIES)
