#pragma once

#include "models/common/model.h"

// What `prevent` tries of the HPA. See Model::upgrades and Model::changes_for.
namespace scalerace::hpa {

std::vector<explain::SettingValues> known_upgrades();
std::vector<explain::SettingValues> changes_bearing_on(const ClusterSpec& spec, const Record& step);

}  // namespace scalerace::hpa
