// Stores draw commands in the form that the host draws from. It follows the table `commands`, which
// has two vectors for each.

void store_whole_command(uint at, Command command) {
    commands[at * 2u] = command.head;
    commands[at * 2u + 1u] = command.tail;
}

void store_command_word(uint word, uint value) {
    commands[word / 4u][word % 4u] = value;
}

// Into the range that starts at `first_command`.
void store_command(uint first_command, uint max_commands, uint place_flags, uint index, Command command) {
    if (!has(variant, with_packed_commands)) {
        store_whole_command(first_command + index, command);
        return;
    }
    bool indexed = has(place_flags, place_indexed);
    uint head = first_command * 8u + index * (indexed ? 5u : 4u);
    uint tail = first_command * 8u + max_commands * 5u + index * 3u;
    [[unroll]] for (uint i = 0u; i < 4u; ++i) store_command_word(head + i, command.head[i]);
    if (indexed) store_command_word(head + 4u, command.tail.x);
    [[unroll]] for (uint i = 0u; i < 3u; ++i) store_command_word(tail + i, command.tail[i + 1u]);
}
