# cmake -DOUTPUT=FILE -P embed.cmake: writes the style sheet and the script as a C++ header, each
# with the digest by which a page's content security policy admits it.
set(base64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")

function(embed name path)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${path} text)
  string(SHA256 hex "${text}")
  set(digest "")
  foreach(bit RANGE 0 252 6)
    math(EXPR at "${bit} / 4")
    string(SUBSTRING "${hex}0" ${at} 2 byte)
    math(EXPR index "(0x${byte} >> (2 - ${bit} % 4)) & 63")
    string(SUBSTRING ${base64} ${index} 1 letter)
    string(APPEND digest ${letter})
  endforeach()
  file(APPEND ${OUTPUT} "inline constexpr char ${name}[] = R\"embedded(${text})embedded\";\n"
    "inline constexpr char ${name}_digest[] = \"sha256-${digest}=\";\n")
endfunction()

file(WRITE ${OUTPUT} "#pragma once\nnamespace sanwise::cli::html::assets {\n")
embed(style page.css)
embed(script page.js)
file(APPEND ${OUTPUT} "}\n")
