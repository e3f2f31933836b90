#pragma once

#include "agent/api/routing.hpp"
#include "agent/console/fleet.hpp"

namespace rouse {

// Routes each request to the console, after checking its token.
class ConsoleApi {
 public:
  ConsoleApi(Fleet& fleet, Tokens& tokens) : fleet_(fleet), tokens_(tokens) {}

  void handle(const Request& request, const Responder& respond);

 private:
  struct Route;

  Fleet& fleet_;
  Tokens& tokens_;
  std::map<const Route*, Prepared> prepared_;
};

}  // namespace rouse
