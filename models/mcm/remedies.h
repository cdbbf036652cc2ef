#pragma once

#include "models/common/model.h"

// What `prevent` tries of MCM and of Gardener's autoscaler. See Model::upgrades and Model::changes_for.
namespace scalerace::mcm {

std::vector<explain::SettingValues> known_upgrades(const ClusterSpec& spec);
std::vector<explain::SettingValues> changes_bearing_on(const ClusterSpec& spec, const Record& step);

}  // namespace scalerace::mcm
