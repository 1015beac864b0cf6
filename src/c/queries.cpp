#include "c/queries.hpp"

#include <memory>

#include "c/scene.hpp"
#include "c/view.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(ProxyBox, corners);
SIGHTLINE_TWINS(ProxyQuery, query, first_proxy, proxy_count);
SIGHTLINE_TWINS(TargetPrecision, depth_bits, subpixel_bits);
static_assert(numbered_alike({SL_QUERIES_IMPROVED, SL_QUERIES_CLASSIC},
                             {QueryAlgorithm::improved, QueryAlgorithm::classic}));
static_assert(numbered_alike({SL_STAGE_OCCLUDERS, SL_STAGE_AFTER_QUERIES, SL_STAGE_SEE_THROUGH},
                             {DrawStage::occluders, DrawStage::after_queries,
                              DrawStage::see_through}));

namespace {

class CallbackDevice final : public QueryDevice {
public:
    explicit CallbackDevice(const SlQueryDevice& host) : host_(host) {
        if (host.begin == nullptr) refuse_null("the device's begin");
        if (host.draw == nullptr) refuse_null("the device's draw");
        if (host.draw_in_query == nullptr) refuse_null("the device's draw_in_query");
        if (host.query == nullptr) refuse_null("the device's query");
        if (host.is_ready == nullptr) refuse_null("the device's is_ready");
        if (host.passed == nullptr) refuse_null("the device's passed");
    }

    Result<TargetPrecision> begin(const View& view) override {
        const SlView converted = to_c(view);
        SlTargetPrecision precision = twin(TargetPrecision{});
        if (const char* failure = host_.begin(host_.user, &converted, &precision)) {
            return Error(ErrorCode::device, failure);
        }
        return twin(precision);
    }

    void draw(DrawStage stage, const InstanceList& list) override {
        draw_through(host_.draw, host_.user, stage, list);
    }

    void draw_in_query(std::uint32_t query, const InstanceList& list) override {
        const SlInstanceList converted = to_c(list);
        host_.draw_in_query(host_.user, query, &converted);
    }

    void query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies) override {
        host_.query(host_.user, twin_pointer(queries.data()), queries.size(),
                    twin_pointer(proxies.data()), proxies.size());
    }

    bool is_ready(std::uint32_t query) override { return host_.is_ready(host_.user, query); }
    bool passed(std::uint32_t query) override { return host_.passed(host_.user, query); }

    void flush() override {
        if (host_.flush != nullptr) host_.flush(host_.user);
    }

    void end() override {
        if (host_.end != nullptr) host_.end(host_.user);
    }

private:
    SlQueryDevice host_;
};

}  // namespace
}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

struct SlQueryCuller {
    std::unique_ptr<QueryDevice> device;
    QueryCuller culler;
};

SlQueryOptions sl_default_query_options() {
    return twin(QueryOptions{});
}

SlStatus sl_queries_create(const SlScene* scene, const SlQueryDevice* device,
                           const SlQueryOptions* options, SlQueryCuller** culler, SlError* error) {
    return create(culler, error, [&]() -> Result<SlQueryCuller> {
        auto callbacks = std::make_unique<CallbackDevice>(required(device, "device"));
        QueryCuller made =
            value_or_throw(QueryCuller::create(of(scene), *callbacks, twin_at(options, "options")));
        return SlQueryCuller{std::move(callbacks), std::move(made)};
    });
}

void sl_queries_destroy(SlQueryCuller* culler) {
    delete culler;
}

SlStatus sl_queries_draw(SlQueryCuller* culler, const SlView* view, uint32_t index,
                         SlError* error) {
    return call(error,
                [&] { return culler_of(culler).draw(from_c(required(view, "view")), index); });
}

SlInstanceList sl_queries_drawn(const SlQueryCuller* culler, uint32_t index) {
    return culler != nullptr ? to_c(culler->culler.drawn(index)) : SlInstanceList{};
}

SlInstanceList sl_queries_drawn_in_stage(const SlQueryCuller* culler, SlDrawStage stage,
                                         uint32_t index) {
    return culler != nullptr ? to_c(culler->culler.drawn(DrawStage{stage}, index))
                             : SlInstanceList{};
}

SlInstanceList sl_queries_opaque_by_id(const SlQueryCuller* culler, uint32_t index) {
    return culler != nullptr ? to_c(culler->culler.opaque_by_id(index)) : SlInstanceList{};
}

SlQueryCounters sl_queries_counters(const SlQueryCuller* culler, uint32_t index) {
    return culler != nullptr ? twin(culler->culler.counters(index)) : SlQueryCounters{};
}
