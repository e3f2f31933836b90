#include "agent/cli/command.hpp"

int main(int argc, char** argv) { return rouse::run_command_line(argc, argv); }
