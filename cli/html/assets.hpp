// page.css and page.js, which embed.cmake compiles in.
#pragma once

#include <string_view>

namespace sanwise::cli::html {

struct Asset {
    std::string_view text;
    std::string_view digest; // by which a content security policy admits it
};

extern const Asset page_css;
extern const Asset page_js;

} // namespace sanwise::cli::html
