// Counts and finds the set bits among the 128 of a vector.

uint count_of(uvec4 bits) {
    ivec4 each = bitCount(bits);
    return uint(each.x + each.y + each.z + each.w);
}

uint word_below(int bit) {
    return bit >= 32 ? ~0u : (1u << max(bit, 0)) - 1u;
}

uvec4 bits_below(uint index) {
    int bit = int(index);
    return uvec4(word_below(bit), word_below(bit - 32), word_below(bit - 64), word_below(bit - 96));
}

// The index of the set bit that has `rank` others below it.
uint bit_with_rank(uvec4 bits, uint rank) {
    uint index = 0u;
    uint low = bitCount(bits.x) + bitCount(bits.y);
    if (low <= rank) {
        rank -= low;
        index += 64u;
        bits.xy = bits.zw;
    }
    [[unroll]] for (uint width = 32u; width > 0u; width /= 2u) {
        low = bitCount(bits.x & (~0u >> (32u - width)));
        if (low <= rank) {
            rank -= low;
            index += width;
            bits.x = width == 32u ? bits.y : bits.x >> width;
        }
    }
    return index;
}
