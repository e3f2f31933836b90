add_library(rouse_agent STATIC)
rouse_sources(rouse_agent api cli config console daemon hypervisor planner policy replay system web)
rouse_exposes(rouse_agent agent)
rouse_embed(rouse_agent web_assets web/assets/*)
rouse_embed(rouse_agent report_assets replay/report/assets/*)
target_compile_definitions(
  rouse_agent PRIVATE ROUSE_VERSION="${PROJECT_VERSION}"
                      ROUSE_CONFIG_FILE="${CMAKE_INSTALL_FULL_SYSCONFDIR}/rouse/rouse.yaml")
target_link_libraries(
  rouse_agent
  PUBLIC rouse_collectors rouse_models rouse_storage Boost::json spdlog::spdlog
  PRIVATE Boost::url OpenSSL::SSL PkgConfig::system Threads::Threads pugixml yaml-cpp)

add_executable(rouse main.cpp)
target_link_libraries(rouse PRIVATE rouse_agent)
