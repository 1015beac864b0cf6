#include "opengl/context.hpp"

#include <cstdlib>

#include "support/errors.hpp"

namespace sightline::opengl {

Context::Context(OpenGlLoader loader) : loader_(loader) {
    if (loader == nullptr) {
        throw Error(ErrorCode::invalid_argument, "the host gave no OpenGL function loader");
    }
    PFNGLGETSTRINGPROC get_string = nullptr;
    load(get_string, "glGetString");
    const auto* text = reinterpret_cast<const char*>(get_string(GL_VERSION));
    if (text == nullptr) {
        throw Error(ErrorCode::invalid_argument, "no OpenGL context is current on this thread");
    }
    // Desktop OpenGL starts with "major.minor", and OpenGL ES with its name.
    char* dot = nullptr;
    const long major = std::strtol(text, &dot, 10);
    if (*dot != '.') {
        throw make_error(ErrorCode::unsupported, "the context is %.40s, not desktop OpenGL; %s",
                         text, alternative(version_for_queries));
    }
    version_ = static_cast<int>(major * 10 + std::strtol(dot + 1, nullptr, 10));
}

bool Context::has_extension(std::string_view name) const {
    PFNGLGETINTEGERVPROC get_integer = nullptr;
    PFNGLGETSTRINGIPROC get_string = nullptr;
    load(get_integer, "glGetIntegerv");
    load(get_string, "glGetStringi");
    GLint count = 0;
    get_integer(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; ++i) {
        if (name == reinterpret_cast<const char*>(get_string(GL_EXTENSIONS, i))) return true;
    }
    return false;
}

void Context::require(std::span<const Requirement> requirements) const {
    for (const auto& [version, feature] : requirements) {
        if (version_ >= version) continue;
        throw make_error(ErrorCode::unsupported,
                         "the context is OpenGL %d.%d, which lacks %s (OpenGL %d.%d); %s",
                         version_ / 10, version_ % 10, feature, version / 10, version % 10,
                         alternative(version));
    }
}

const char* Context::alternative(int refused_version) const {
    return refused_version > version_for_queries && version_ >= version_for_queries
               ? "use occlusion queries (the method 'queries'), which need only OpenGL 3.3"
               : "use the CPU culler (the method 'cpu'), which works with any OpenGL";
}

OpenGlFunction Context::address_of(const char* name) const {
    const OpenGlFunction address = loader_(name);
    if (address == nullptr) {
        throw make_error(ErrorCode::unsupported, "the host's OpenGL loader does not give %s", name);
    }
    return address;
}

}  // namespace sightline::opengl
