#pragma once

#include "agent/api/actions.hpp"
#include "agent/api/routing.hpp"

namespace rouse {

// Routes each request, after checking its token.
class Api {
 public:
  Api(Daemon& daemon, Tokens& tokens) : daemon_(daemon), tokens_(tokens) {}

  void handle(const Request& request, const Responder& respond);

 private:
  struct Route;

  DesktopPtr desktop_named(const std::string& name, const Caller& caller) const;
  const Response& prepared(const Route& route);

  Daemon& daemon_;
  Tokens& tokens_;
  std::map<const Route*, Prepared> prepared_;
};

}  // namespace rouse
