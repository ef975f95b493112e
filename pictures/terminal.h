#pragma once

#include <string>

#include "pictures/scene.h"

namespace dowser::pictures {

// The title, the world and the facts, a line each.
std::string caption_of(const Scene& scene);

// The whole scene as lines of text, two characters to a cell. Without colour it is plain ASCII.
std::string draw_text(const Scene& scene, bool in_color);

}  // namespace dowser::pictures
