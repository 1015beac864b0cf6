#pragma once

#include <imgui.h>

#include <algorithm>
#include <string_view>

#include "sightline/debug_lines.hpp"

namespace sightline::viewer {

inline ImU32 packed(Colour colour) {
    return IM_COL32(colour[0], colour[1], colour[2], 255);
}

/// A length in font sizes, so that it follows the display's scale.
inline float ems(float count) {
    return count * ImGui::GetFontSize();
}

/// Shows any text as it is: neither "%" nor "##" means anything.
inline void show_text(std::string_view text) {
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

inline void show_dim_text(std::string_view text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    show_text(text);
    ImGui::PopStyleColor();
}

/// In the window's second font, which is twice the size.
inline void show_large_text(std::string_view text) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
    show_text(text);
    ImGui::PopFont();
}

/// For the item before, even a disabled one.
inline void show_tooltip(std::string_view text) {
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(ems(26));
    show_text(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

/// A square of the colour, before the next item.
inline void show_swatch(Colour colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + ems(0.15F)},
                                              {corner.x + ems(0.8F), corner.y + ems(0.95F)},
                                              packed(colour), 2);
    ImGui::Dummy({ems(0.7F), ems(1)});
    ImGui::SameLine();
}

/// Begins a panel that fits its contents, at a corner or an edge of the window. `place` runs from
/// (0, 0), the top left, to (1, 1). `size` is its width and its greatest height, each 0 for any.
/// It keeps clear of `column`, a share of the window's width. Finish it with `ImGui::End`.
inline void begin_panel(const char* name, ImVec2 place, ImVec2 size = {}, double column = 0) {
    const float margin = ems(0.6F);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float left = std::min(static_cast<float>(column) * window.x,
                                std::max(window.x - size.x - 2 * margin, 0.0F));
    const ImVec2 room{window.x - left - 2 * margin, window.y - 2 * margin};
    ImGui::SetNextWindowPos({left + margin + place.x * room.x, margin + place.y * room.y},
                            ImGuiCond_Always, place);
    ImGui::SetNextWindowSizeConstraints(
        {size.x, 0}, {size.x > 0 ? size.x : room.x, size.y > 0 ? size.y : room.y});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
}

}  // namespace sightline::viewer
