# sanwise_add_plugin(NAME SOURCES file... [MANIFEST file] [FILES file...] [LIBRARIES target...]
#                    [DIRECTORY folder])
#
# Adds the target plugin_NAME, which builds NAME.so in the current build folder. Beside it go the
# manifest (plugin.toml by default) as NAME.toml, and the FILES that the manifest names, such as rule
# packs, under their relative paths. All are installed where a Sanwise with the same prefix looks.
# A plugin with a DIRECTORY, as for a test, is built there and is not installed.
function(sanwise_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;DIRECTORY" "SOURCES;FILES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sanwise_add_plugin does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_MANIFEST)
    set(arg_MANIFEST plugin.toml)
  endif()
  if(arg_DIRECTORY)
    set(folder ${arg_DIRECTORY})
    set(destination "")
  elseif(SANWISE_PLUGIN_DIR) # the shipped plugins, which share one folder
    set(folder ${SANWISE_PLUGIN_DIR})
    set(destination lib/sanwise/plugins)
  else()
    set(folder ${CMAKE_CURRENT_BINARY_DIR})
    set(destination lib/sanwise/plugins/${name})
  endif()

  add_library(plugin_${name} MODULE ${arg_SOURCES})
  target_link_libraries(plugin_${name} PRIVATE Sanwise::sdk ${arg_LIBRARIES})
  set_target_properties(plugin_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  configure_file(${arg_MANIFEST} ${folder}/${name}.toml @ONLY NO_SOURCE_PERMISSIONS)
  foreach(file IN LISTS arg_FILES)
    configure_file(${file} ${folder}/${file} COPYONLY NO_SOURCE_PERMISSIONS)
  endforeach()

  if(destination)
    install(TARGETS plugin_${name} LIBRARY DESTINATION ${destination})
    foreach(file ${name}.toml ${arg_FILES})
      cmake_path(GET file PARENT_PATH subfolder)
      install(FILES ${folder}/${file} DESTINATION ${destination}/${subfolder})
    endforeach()
  endif()
endfunction()

# sanwise_add_test(NAME ARGS argument... [EXPECT regex] [AFTER test])
#
# Adds the test PROJECT.NAME, which runs sanwise in the current source folder, with the plugins of
# the current build folder and a knowledge base there. It passes if the output matches, or without
# EXPECT on exit code 0.
function(sanwise_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPECT;AFTER" "ARGS")
  set(test ${PROJECT_NAME}.${name})
  add_test(NAME ${test} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND Sanwise::sanwise ${arg_ARGS} --plugin-path ${CMAKE_CURRENT_BINARY_DIR}
      --kb ${CMAKE_CURRENT_BINARY_DIR}/tests.db)
  set_tests_properties(${test} PROPERTIES FIXTURES_SETUP ${test})
  if(DEFINED arg_AFTER)
    set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED ${PROJECT_NAME}.${arg_AFTER})
  endif()
  if(DEFINED arg_EXPECT)
    set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_EXPECT}")
  endif()
endfunction()
