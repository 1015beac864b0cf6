// What ends a phase besides its lists. Spare workgroups of `write_lists` do it, which saves a dispatch.

shared uint old_summary[width];

// The view's lists share this work. A workgroup has a word of the summary for each thread, and some of
// the counters.
void clear_old_set(uint workgroup) {
    uint first_word = (list * pass.clearing_workgroups + workgroup) * width;
    uint counter_vectors = (has(work.flags, work_has_three_lists) ? 3u : 1u) * pass.counter_count / 4u;
    [[dont_unroll]] for (uint i = first_word + THREAD; list == list_own && i < counter_vectors; i += pass.clearing_workgroups * width) {
        scratch[work.old_counters / 4u + i] = uvec4(0u);
    }
    first_word += work.old_marks / summarised_words;
    uint at = pass.summary + first_word + THREAD;
    uint named = first_word + THREAD < work.old_counters / summarised_words ? word_at(at) : 0u;
    if (named != 0u) scratch[at / 4u][at % 4u] = 0u;
    old_summary[THREAD] = named;
    barrier();
    // Neighbouring threads clear neighbouring vectors, which in a dense set is several times as fast.
    [[dont_unroll]] for (uint i = THREAD; i < width * 32u; i += width) {
        if (has(old_summary[i / 32u], bit_of(i))) scratch[first_word * 32u + i] = uvec4(0u);
    }
}

// The frame's last pass also moves the tallies and visible bits to where the host reads them.
void write_report(uint workgroup) {
    uint vector = workgroup * width + THREAD;
    if (vector >= pass.report_vectors || gl_WorkGroupID.z != 0u) return;
    report[vector] = scratch[vector];
    scratch[vector] = uvec4(0u);
}
