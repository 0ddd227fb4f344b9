# embed_asset(TARGET FILE): compiles a file of this folder in, as an Asset of assets.hpp.
function(embed_asset target file)
  set(path ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)

  # A policy wants the digest in base 64, which CMake cannot write.
  set(base64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  string(SHA256 hex "${text}")
  set(digest "")
  foreach(bit RANGE 0 252 6)
    math(EXPR at "${bit} / 4")
    string(SUBSTRING "${hex}0" ${at} 2 byte)
    math(EXPR index "(0x${byte} >> (2 - ${bit} % 4)) & 63")
    string(SUBSTRING ${base64} ${index} 1 letter)
    string(APPEND digest ${letter})
  endforeach()

  string(MAKE_C_IDENTIFIER ${file} name)
  file(CONFIGURE OUTPUT ${name}.cpp @ONLY CONTENT [[#include "cli/html/assets.hpp"
const sanwise::cli::html::Asset sanwise::cli::html::@name@{R"asset(@text@)asset", "sha256-@digest@="};
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
