add_library(rouse_test_support STATIC)
rouse_sources(rouse_test_support support)
rouse_exposes(rouse_test_support tests/support)
target_compile_definitions(rouse_test_support PRIVATE ROUSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(rouse_test_support PUBLIC rouse_agent rapidcheck)

# One program a folder: tests/unit/models/trees becomes test_models_trees.
file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     unit/agent/* unit/collectors/* unit/models/* unit/storage scenarios/*)
foreach(folder IN LISTS folders)
  string(REPLACE unit/ "" name test_${folder})
  string(REPLACE / _ name ${name})
  add_executable(${name})
  rouse_sources(${name} ${folder})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(folder MATCHES ^scenarios)
    rouse_exposes(${name} tests/${folder})
  endif()
  # Assertions expand to a lot of code, which is slow to optimise and gains nothing from it. Only the
  # daemon's simulation spends its time in test code.
  target_compile_options(${name} PRIVATE $<IF:$<STREQUAL:${folder},scenarios/daemon>,-O1,-O0>)
  target_link_libraries(${name} PRIVATE rouse_test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

if(TARGET test_models_trees)
  target_link_libraries(test_models_trees PRIVATE xgboost)
endif()
