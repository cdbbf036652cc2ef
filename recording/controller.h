#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/api/crash_back_off.h"
#include "recording/kube/proxy.h"
#include "recording/launcher.h"

namespace scalerace::recording {

// How to start one real controller.
struct CommandLine {
  std::string program;
  std::string log;
  std::vector<std::string> arguments;
  std::vector<std::string> environment{};
};

// A real controller behind its proxy. If it exits, it is started again as the kubelet would.
class Controller {
 public:
  // `command` is given the path of its kubeconfig.
  Controller(Context& context, cluster::MetricsApi& load, Launcher& launcher, Actor actor,
             const std::function<CommandLine(const std::string&)>& command);
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;

  // It begins stopped once. Faults can overlap, so stops and hangs are counted.
  void start();
  void stop();
  void hang() { process_.pause(++hangs_ > 0); }
  void unhang() { process_.pause(--hangs_ > 0); }

  // Until the scenario begins, an exit is an InputError.
  void restart_on_exit() { restarts_ = true; }
  const std::vector<std::string>& exits() const { return exits_; }  // a sentence each

  const std::filesystem::path& log() const { return process_.log(); }

  const Actor actor;
  Proxy proxy;
  std::function<void()> before_restart = [] {};
  std::function<void(bool)> on_available = [](bool) {};

 private:
  Process& make_process(Launcher& launcher, const std::function<CommandLine(const std::string&)>& command);
  void launch();
  void on_exit();

  Context& context_;
  Process& process_;
  int stops_ = 1;
  int hangs_ = 0;
  bool restarts_ = false;
  api::CrashBackOff back_off_;
  std::vector<std::string> exits_;
};

}  // namespace scalerace::recording
