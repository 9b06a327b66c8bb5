# Defines collide8::shared and collide8::static. This file is installed in <prefix>/share/collide8/cmake.
get_filename_component(_collide8_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

include(CMakeFindDependencyMacro)
find_dependency(Threads)

function(_collide8_import target)
    find_library(collide8_${target}_file NAMES ${ARGN} PATHS "${_collide8_prefix}"
        PATH_SUFFIXES "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib64 lib NO_DEFAULT_PATH REQUIRED)
    add_library(collide8::${target} UNKNOWN IMPORTED)
    set_target_properties(collide8::${target} PROPERTIES
        IMPORTED_LOCATION "${collide8_${target}_file}"
        INTERFACE_INCLUDE_DIRECTORIES "${_collide8_prefix}/include")
endfunction()

if(NOT TARGET collide8::shared)
    _collide8_import(shared collide8.dll collide8)
    _collide8_import(static "${CMAKE_STATIC_LIBRARY_PREFIX}collide8${CMAKE_STATIC_LIBRARY_SUFFIX}")
    # What Rust's standard library needs.
    target_link_libraries(collide8::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS}
        "$<IF:$<PLATFORM_ID:Windows>,ntdll;userenv;ws2_32,m>")
endif()
