#pragma once

#include <string>

#include "pictures/scene.h"

// Both return the bytes of a PNG file.
namespace dowser::pictures {

// The whole scene with its title, axes and legend, about 1,100 pixels wide.
std::string draw_poster(const Scene& scene);

// The cells alone, for a list.
std::string draw_thumbnail(const Scene& scene);

}  // namespace dowser::pictures
