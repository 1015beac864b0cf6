#pragma once

// Otherwise the header includes windows.h for this macro alone.
#if defined(_WIN32) && !defined(APIENTRY)
#define APIENTRY __stdcall
#endif
#include <GL/glcorearb.h>

#include <span>
#include <string_view>

#include "sightline/opengl.hpp"

// A table of functions lists them once, as X(PFNGLFLUSHPROC, Flush), and passes the list these.
#define SIGHTLINE_GL_DECLARE(Type, name) Type name = nullptr;
#define SIGHTLINE_GL_LOAD(Type, name) context.load(name, "gl" #name);

namespace sightline::opengl {

inline constexpr const char* too_narrow_a_depth_range =
    "the context's glDepthRange leaves too little of the depth buffer for occlusion: call with the "
    "range that the scene is drawn with, or turn View::occlusion off";

/// Versions are written as 33 for OpenGL 3.3.
inline constexpr int version_for_queries = 33;
inline constexpr int version_for_compute = 45;

/// Something that a method needs, and the version that brought it.
struct Requirement {
    int version;
    const char* feature;
};

/// The host's current context: its version, extensions and functions. It throws `Error`.
class Context {
public:
    explicit Context(OpenGlLoader loader);

    [[nodiscard]] int version() const { return version_; }
    [[nodiscard]] bool has_extension(std::string_view name) const;

    /// Refuses a context that is too old, naming the first thing that it lacks and what would work.
    void require(std::span<const Requirement> requirements) const;

    /// The end of a refusal: the best method that needs less than `refused_version`.
    [[nodiscard]] const char* alternative(int refused_version) const;

    /// Check the version or the extension first: loaders give addresses for any name.
    template <typename Function>
    void load(Function& function, const char* name) const {
        function = reinterpret_cast<Function>(address_of(name));
    }

private:
    [[nodiscard]] OpenGlFunction address_of(const char* name) const;

    OpenGlLoader loader_;
    int version_ = 0;
};

}  // namespace sightline::opengl
