// Routes monitoring data to its sources, and keeps what they hand over.
#pragma once

#include "kernel/kernel.hpp"

#include <sanwise/metrics.h>

namespace sanwise {

/// The samples stay in their plugin's memory, so this must not outlive the kernel.
struct MetricsIntake {
    std::map<std::string, std::string, std::less<>> settings;
    std::vector<sanwise_samples> parts; // in the order of the files
    std::vector<std::shared_ptr<void>> owners;
};

/// The source that gets monitoring data with this decoded content, or null.
const Manifest* metrics_source_for(const Kernel& kernel, const std::string& content);

/// Decodes the files in place. What was unread or assumed goes to `remarks`, whose symbols name
/// the files.
void read_metrics(const Kernel& kernel, std::vector<InputFile>& files, const std::string& encoding,
                  Snapshot& remarks, MetricsIntake& intake);

extern const sanwise_metrics metrics_service;

} // namespace sanwise
