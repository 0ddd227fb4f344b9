# sanwise_add_plugin(NAME SOURCES file... [MANIFEST file] [LIBRARIES target...] [DIRECTORY folder])
#
# Adds the target plugin_NAME, which builds NAME.so in SANWISE_PLUGIN_DIR and puts its manifest
# (plugin.toml by default) beside it as NAME.toml. Both are installed where a Sanwise with the same
# prefix looks. A plugin with a DIRECTORY of its own, as for a test, is built there and not installed.
function(sanwise_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;DIRECTORY" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sanwise_add_plugin does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_MANIFEST)
    set(arg_MANIFEST plugin.toml)
  endif()
  set(folder ${SANWISE_PLUGIN_DIR})
  if(arg_DIRECTORY)
    set(folder ${arg_DIRECTORY})
  endif()

  add_library(plugin_${name} MODULE ${arg_SOURCES})
  target_link_libraries(plugin_${name} PRIVATE Sanwise::sdk ${arg_LIBRARIES})
  set_target_properties(plugin_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  configure_file(${arg_MANIFEST} ${folder}/${name}.toml @ONLY)

  if(NOT arg_DIRECTORY)
    install(TARGETS plugin_${name} LIBRARY DESTINATION lib/sanwise/plugins)
    install(FILES ${folder}/${name}.toml DESTINATION lib/sanwise/plugins)
  endif()
endfunction()
