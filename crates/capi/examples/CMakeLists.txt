cmake_minimum_required(VERSION 3.18)
project(collide8_examples C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
find_package(collide8 REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE collide8::static)

add_executable(threads threads.cpp)
target_link_libraries(threads PRIVATE collide8::shared Threads::Threads)
