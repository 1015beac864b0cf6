#pragma once

#include <vtkCompositeDataDisplayAttributes.h>
#include <vtkCompositePolyDataMapper2.h>
#include <vtkRenderer.h>
#include <vtkWeakPointer.h>

#include <span>
#include <unordered_map>

#include "vtk/actor_draw.hpp"
#include "vtk/kept_parts.hpp"

namespace sightline::adapter {

/// Takes the hidden props out of a renderer's list, and the hidden parts and blocks out of those
/// that stay.
class PropFilter {
public:
    explicit PropFilter(const CpuOptions& options) : filter_(options) {}

    /// Moves those that stay to the front, and returns their number.
    std::size_t run(vtkRenderer& renderer, std::span<vtkProp*> props, AdapterReport& report);

    /// Shows the blocks that `run` hid, once the frame is drawn.
    void finish_frame();

    void vouch_for(vtkActor& actor) { vouched_[&actor] = &actor; }

private:
    /// Where a draw came from.
    struct Origin {
        std::size_t prop = 0;
        vtkSmartPointer<vtkAssemblyNode> part{};
        vtkCompositePolyDataMapper2* composite = nullptr;
        vtkDataObject* block = nullptr;
    };

    struct HiddenBlock {
        vtkSmartPointer<vtkCompositeDataDisplayAttributes> attributes;
        vtkDataObject* block;
        bool was_stated;
    };

    void add_prop(vtkProp& prop, vtkMatrix4x4* world, const Origin& origin);
    void add_blocks(const ActorDraw& actor, vtkDataObject& data, Origin origin, bool visible,
                    bool opaque);
    Draw draw_of(const ActorDraw& actor, vtkDataSet& data);
    void add(const Draw& draw, const Origin& origin);
    void hide_blocks();
    vtkProp* what_stays(vtkProp& prop, std::size_t first, std::size_t end);

    DrawFilter filter_;
    bool is_multisampled_ = false;
    std::unordered_map<vtkActor*, vtkWeakPointer<vtkActor>> vouched_;
    std::vector<Origin> origins_;  ///< By draw.
    std::vector<vtkSmartPointer<KeptParts>> stand_ins_;
    std::vector<HiddenBlock> hidden_blocks_;
    std::vector<vtkSmartPointer<vtkCompositePolyDataMapper2>> lent_attributes_;
};

}  // namespace sightline::adapter
