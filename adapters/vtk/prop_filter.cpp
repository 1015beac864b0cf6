#include "vtk/prop_filter.hpp"

#include <vtkAssembly.h>
#include <vtkAssemblyPath.h>
#include <vtkCamera.h>
#include <vtkCellData.h>
#include <vtkDataObjectTree.h>
#include <vtkDataObjectTreeRange.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRenderWindow.h>
#include <vtkScalarsToColors.h>

#include <set>
#include <typeinfo>

#include "vtk/data_source.hpp"

namespace sightline::adapter {
namespace {

Camera camera_of(vtkRenderer& renderer) {
    vtkCamera& camera = *renderer.GetActiveCamera();
    int width = 0;
    int height = 0;
    int x = 0;
    int y = 0;
    renderer.GetTiledSizeAndOrigin(&width, &height, &x, &y);
    // A driver may give fewer samples than the window asks for.
    return {
        elements_of(*camera.GetModelViewTransformMatrix()),
        elements_of(*camera.GetProjectionTransformMatrix(renderer.GetTiledAspectRatio(), -1, 1)),
        static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
        renderer.GetRenderWindow()->GetMultiSamples() == 0 ? 1U : 0U};
}

}  // namespace

std::size_t PropFilter::run(vtkRenderer& renderer, std::span<vtkProp*> props,
                            AdapterReport& report) {
    const Camera camera = camera_of(renderer);
    is_multisampled_ = camera.samples != 1;
    origins_.clear();
    std::erase_if(vouched_, [](const auto& entry) { return entry.second == nullptr; });
    report = filter_.cull(camera, [&] {
        for (std::size_t index = 0; index < props.size(); ++index) {
            vtkProp& prop = *props[index];
            if (typeid(prop) != typeid(vtkAssembly)) {
                add_prop(prop, nullptr, {index});
                continue;
            }
            prop.InitPathTraversal();
            while (vtkAssemblyPath* path = prop.GetNextPath()) {
                vtkAssemblyNode* part = path->GetLastNode();
                if (part->GetViewProp()->GetVisibility() != 0) {
                    add_prop(*part->GetViewProp(), part->GetMatrix(), {index, part});
                }
            }
        }
    });
    if (report.error) return props.size();

    hide_blocks();
    std::size_t kept = 0;
    for (std::size_t index = 0, end = 0; index < props.size(); ++index) {
        const std::size_t first = end;
        while (end < origins_.size() && origins_[end].prop == index) ++end;
        if (vtkProp* stays = what_stays(*props[index], first, end)) props[kept++] = stays;
    }
    return kept;
}

void PropFilter::add_prop(vtkProp& prop, vtkMatrix4x4* world, const Origin& origin) {
    vtkActor* actor = vtkActor::SafeDownCast(&prop);
    vtkMapper* mapper = actor != nullptr ? actor->GetMapper() : nullptr;
    vtkDataObject* data = mapper != nullptr && mapper->GetNumberOfInputConnections(0) > 0
                              ? mapper->GetInputDataObject(0, 0)
                              : nullptr;
    if (data == nullptr) return add({}, origin);

    const ActorDraw drawing(*actor, world != nullptr ? *world : *actor->GetMatrix(),
                            vouched_.contains(actor), is_multisampled_, filter_);
    if (auto* composite = vtkCompositePolyDataMapper2::SafeDownCast(mapper)) {
        return add_blocks(drawing, *data, {origin.prop, origin.part, composite}, true, true);
    }
    vtkDataSet* set = vtkDataSet::SafeDownCast(data);
    add(set != nullptr ? draw_of(drawing, *set) : Draw{}, origin);
}

void PropFilter::add_blocks(const ActorDraw& actor, vtkDataObject& data, Origin origin,
                            bool visible, bool opaque) {
    if (vtkCompositeDataDisplayAttributes* attributes =
            origin.composite->GetCompositeDataDisplayAttributes()) {
        if (attributes->HasBlockVisibility(&data)) visible = attributes->GetBlockVisibility(&data);
        if (attributes->HasBlockOpacity(&data)) opaque = attributes->GetBlockOpacity(&data) >= 1;
    }
    if (vtkDataObjectTree* tree = vtkDataObjectTree::SafeDownCast(&data)) {
        for (vtkDataObject* child : vtk::Range(tree, vtk::DataObjectTreeOptions::None)) {
            if (child != nullptr) add_blocks(actor, *child, origin, visible, opaque);
        }
        return;
    }
    origin.block = &data;
    vtkPolyData* block = vtkPolyData::SafeDownCast(&data);
    if (block == nullptr) return add({}, origin);
    if (!visible) return;

    Draw draw = draw_of(actor, *block);
    vtkMapper& mapper = *origin.composite;
    int are_of_cells = 0;
    vtkAbstractArray* scalars =
        vtkMapper::GetAbstractScalars(block, mapper.GetScalarMode(), mapper.GetArrayAccessMode(),
                                      mapper.GetArrayId(), mapper.GetArrayName(), are_of_cells);
    if (scalars != nullptr && mapper.GetScalarVisibility() != 0) {
        mapper.GetLookupTable()->Build();
        opaque &= mapper.GetLookupTable()->IsOpaque(scalars, mapper.GetColorMode(),
                                                    mapper.GetArrayComponent()) != 0;
    }
    if (!opaque) draw.limit(Role::can_be_hidden);
    add(draw, origin);
}

Draw PropFilter::draw_of(const ActorDraw& actor, vtkDataSet& data) {
    return actor.of(filter_.shape_of(&data, [&] { return std::make_unique<DataSource>(data); }));
}

void PropFilter::add(const Draw& draw, const Origin& origin) {
    filter_.add(draw);
    origins_.push_back(origin);
}

// A block's visibility is the only say that its mapper gives, and other actors may share it.
void PropFilter::hide_blocks() {
    const auto key_of = [](const Origin& origin) {
        return std::pair(origin.composite->GetCompositeDataDisplayAttributes(), origin.block);
    };
    std::set<std::pair<vtkCompositeDataDisplayAttributes*, vtkDataObject*>> settled;
    for (std::size_t draw = 0; draw < origins_.size(); ++draw) {
        vtkCompositePolyDataMapper2* mapper = origins_[draw].composite;
        if (mapper == nullptr) continue;
        if (mapper->GetCompositeDataDisplayAttributes() == nullptr) {
            mapper->SetCompositeDataDisplayAttributes(vtkNew<vtkCompositeDataDisplayAttributes>());
            lent_attributes_.emplace_back(mapper);
        }
        if (filter_.keeps(draw)) settled.insert(key_of(origins_[draw]));
    }
    for (const Origin& origin : origins_) {
        if (origin.composite == nullptr || !settled.insert(key_of(origin)).second) continue;
        const auto [attributes, block] = key_of(origin);
        hidden_blocks_.push_back({attributes, block, attributes->HasBlockVisibility(block)});
        attributes->SetBlockVisibility(block, false);
    }
}

vtkProp* PropFilter::what_stays(vtkProp& prop, std::size_t first, std::size_t end) {
    std::size_t kept = 0;
    for (std::size_t draw = first; draw < end; ++draw) kept += filter_.keeps(draw) ? 1 : 0;
    if (kept == 0) return nullptr;
    if (kept == end - first || origins_[first].part == nullptr) return &prop;

    KeptParts& stand_in = *stand_ins_.emplace_back(vtkSmartPointer<KeptParts>::New());
    stand_in.SetPropertyKeys(prop.GetPropertyKeys());
    stand_in.SetRenderTimeMultiplier(prop.GetRenderTimeMultiplier());
    stand_in.sharing_time = prop.GetNumberOfPaths();
    for (std::size_t draw = first; draw < end; ++draw) {
        const vtkSmartPointer<vtkAssemblyNode>& part = origins_[draw].part;
        if (filter_.keeps(draw) && (stand_in.parts.empty() || stand_in.parts.back() != part)) {
            stand_in.parts.push_back(part);
        }
    }
    return &stand_in;
}

void PropFilter::finish_frame() {
    for (const HiddenBlock& hidden : hidden_blocks_) {
        hidden.attributes->SetBlockVisibility(hidden.block, true);
        if (!hidden.was_stated) hidden.attributes->RemoveBlockVisibility(hidden.block);
    }
    for (vtkCompositePolyDataMapper2* mapper : lent_attributes_) {
        mapper->SetCompositeDataDisplayAttributes(nullptr);
    }
    hidden_blocks_.clear();
    lent_attributes_.clear();
    stand_ins_.clear();
    origins_.clear();
}

}  // namespace sightline::adapter
