#include <atomic>
#include <map>
#include <mutex>
#include <osg/View>
#include <osgUtil/CullVisitor>

#include "osg/stage_filter.hpp"
#include "sightline/osg.hpp"

namespace sightline {
namespace {

using namespace adapter;

/// What the cull threads share with the user's.
struct Settings {
    CpuOptions options;
    std::atomic<bool> enabled = true;
    std::mutex mutex{};
    Programs vouched{};
    std::map<const void*, AdapterReport> reports{};  ///< Of each `SortHook`.
};

void add_to(AdapterReport& sum, const AdapterReport& report) {
    sum.offered += report.offered;
    sum.drawn += report.drawn;
    sum.left_alone += report.left_alone;
    sum.backed_off |= report.backed_off;
    if (!sum.error) sum.error = report.error;
}

/// Runs when one of the view's cameras has culled and sorted. By then the automatic near and far
/// planes and the order of drawing are settled, and taking leaves out changes neither.
class SortHook final : public osgUtil::RenderBin::SortCallback {
public:
    explicit SortHook(std::shared_ptr<Settings> settings) : settings_(std::move(settings)) {}

    /// For one sort.
    void install(osgUtil::RenderStage& stage) {
        if (stage.getSortCallback() == this) return;
        users_own_ = stage.getSortCallback();
        stage.setSortCallback(this);
    }

    void sortImplementation(osgUtil::RenderBin* bin) override {
        bin->setSortCallback(users_own_.get());
        if (users_own_.valid()) {
            users_own_->sortImplementation(bin);
        } else {
            bin->sortImplementation();
        }
        {
            const std::scoped_lock lock(settings_->mutex);
            vouched_ = settings_->vouched;
        }
        AdapterReport sum;
        ++frame_;
        filter(*bin->getStage(), sum);
        constexpr std::uint64_t frames_to_forget = 256;
        std::erase_if(filters_, [&](const auto& entry) {
            return frame_ - entry.second.used_at > frames_to_forget;
        });
        const std::scoped_lock lock(settings_->mutex);
        settings_->reports[this] = sum;
    }

private:
    struct CameraFilter {
        explicit CameraFilter(const CpuOptions& options) : filter(options) {}
        StageFilter filter;
        std::uint64_t used_at = 0;
    };

    void filter(osgUtil::RenderStage& stage, AdapterReport& sum) {
        CameraFilter& camera =
            filters_.try_emplace(stage.getCamera(), settings_->options).first->second;
        camera.used_at = frame_;
        add_to(sum, camera.filter.run(stage, vouched_));
        for (const auto* stages : {&stage.getPreRenderList(), &stage.getPostRenderList()}) {
            for (const auto& [order, nested] : *stages) {
                nested->sort();
                filter(*nested, sum);
            }
        }
    }

    std::shared_ptr<Settings> settings_;
    osg::ref_ptr<SortCallback> users_own_;
    Programs vouched_;
    std::map<const osg::Camera*, CameraFilter> filters_;
    std::uint64_t frame_ = 0;
};

class CullHook final : public osg::Callback {
public:
    explicit CullHook(const std::shared_ptr<Settings>& settings)
        : sort_hook(new SortHook(settings)), settings_(settings) {}

    bool run(osg::Object* camera, osg::Object* visitor) override {
        const bool result = traverse(camera, visitor);
        osgUtil::CullVisitor* culling = visitor->asNodeVisitor()->asCullVisitor();
        if (settings_->enabled && culling != nullptr &&
            culling->getRenderStage()->getCamera() == camera) {
            sort_hook->install(*culling->getRenderStage());
        }
        return result;
    }

    const osg::ref_ptr<SortHook> sort_hook;

private:
    std::shared_ptr<Settings> settings_;
};

/// Hooks each of the view's cameras, also those that come later.
class ViewHook final : public osg::Callback {
public:
    ViewHook(osg::View& view, std::shared_ptr<Settings> settings)
        : view_(&view), settings_(std::move(settings)) {}

    bool run(osg::Object* camera, osg::Object* visitor) override {
        follow_cameras();
        return traverse(camera, visitor);
    }

    void follow_cameras() {
        std::vector<osg::Camera*> cameras;
        if (view_.valid()) {
            cameras.push_back(view_->getCamera());
            for (unsigned slave = 0; slave < view_->getNumSlaves(); ++slave) {
                cameras.push_back(view_->getSlave(slave)._camera.get());
            }
        }
        std::erase_if(hooks_, [&](const Hook& hook) {
            if (std::erase(cameras, hook.camera.get()) != 0 && hook.camera.valid()) return false;
            if (hook.camera.valid()) hook.camera->removeCullCallback(hook.callback);
            const std::scoped_lock lock(settings_->mutex);
            settings_->reports.erase(hook.callback->sort_hook.get());
            return true;
        });
        for (osg::Camera* camera : cameras) {
            if (camera == nullptr) continue;
            camera->addCullCallback(
                hooks_.emplace_back(Hook{camera, new CullHook(settings_)}).callback);
        }
    }

    void release() {
        view_ = nullptr;
        follow_cameras();
    }

private:
    struct Hook {
        osg::observer_ptr<osg::Camera> camera;
        osg::ref_ptr<CullHook> callback;
    };

    osg::observer_ptr<osg::View> view_;
    std::shared_ptr<Settings> settings_;
    std::vector<Hook> hooks_;
};

}  // namespace

struct OsgCulling::State {
    std::shared_ptr<Settings> settings = std::make_shared<Settings>();
    osg::observer_ptr<osg::Camera> master{};
    osg::ref_ptr<ViewHook> hook{};
};

OsgCulling::OsgCulling(osg::View& view, const CpuOptions& options)
    : state_(std::make_unique<State>()) {
    state_->settings->options = options;
    state_->master = view.getCamera();
    state_->hook = new ViewHook(view, state_->settings);
    state_->hook->follow_cameras();
    if (state_->master.valid()) state_->master->addUpdateCallback(state_->hook);
}

OsgCulling::~OsgCulling() {
    state_->hook->release();
    if (state_->master.valid()) state_->master->removeUpdateCallback(state_->hook);
}

void OsgCulling::set_enabled(bool enabled) noexcept {
    state_->settings->enabled = enabled;
}

bool OsgCulling::enabled() const noexcept {
    return state_->settings->enabled;
}

void OsgCulling::vouch_for(const osg::Program& program) {
    const std::scoped_lock lock(state_->settings->mutex);
    state_->settings->vouched.emplace_back(&program);
}

AdapterReport OsgCulling::report() const {
    const std::scoped_lock lock(state_->settings->mutex);
    AdapterReport sum;
    if (!enabled()) return sum;
    for (const auto& [hook, report] : state_->settings->reports) add_to(sum, report);
    return sum;
}

}  // namespace sightline
