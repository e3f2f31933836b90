add_library(rouse_values STATIC)
rouse_sources(rouse_values values)
rouse_exposes(rouse_values models/values)
target_link_libraries(rouse_values PUBLIC cctz fmt::fmt)

add_library(rouse_models STATIC)
rouse_sources(rouse_models evaluation logon trees)
rouse_exposes(rouse_models models)
target_link_libraries(rouse_models PUBLIC rouse_values)
