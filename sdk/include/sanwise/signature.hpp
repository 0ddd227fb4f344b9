// Signatures of whole incidents, in C++: how to offer one, and how to call one.
//
//     std::vector<float> rise_and_jitter(const sanwise::Host& host, const sanwise::Series& series);
//     SANWISE_PLUGIN(sanwise::IncidentSignature<rise_and_jitter, 2>);
//
// signature.h says what the numbers mean.
#pragma once

#include <sanwise/monitoring.hpp>
#include <sanwise/signature.h>

namespace sanwise {

/// The same count of numbers for each metric, one metric after another.
inline std::vector<float> sign_incident(const Host& host, const Method& method,
                                        const Series& series) {
    std::vector<float> signature;
    detail::call_with_series<sanwise_incident_signature>(
        host, method, SANWISE_INCIDENT_SIGNATURE, series,
        [&](auto& plugin, auto* inner, auto* raw) {
            detail::expect(plugin.width > 0 && plugin.width <= SANWISE_MOST_SIGNATURE_WIDTH,
                           "the width of its signature is out of range");
            signature.resize(series.values.columns * plugin.width);
            check_callee(plugin.sign(inner, raw, signature.data()));
            for (const float value : signature) {
                detail::expect(std::isfinite(value), "a signature is not finite");
            }
        });
    return signature;
}

template <auto method, std::uint32_t width>
struct IncidentSignature {
    static_assert(
        std::is_invocable_r_v<std::vector<float>, decltype(method), const Host&, const Series&>,
        "an incident signature is std::vector<float>(const sanwise::Host&, "
        "const sanwise::Series&)");

    static sanwise_status call(const sanwise_host* raw, const sanwise_series* series,
                               float* signature) noexcept {
        return detail::guarded(raw, [&](const Host& host) {
            detail::hand_over(method(host, detail::series_from_abi(*series)), signature,
                              series->values.columns * width);
        });
    }

    static constexpr std::string_view name = SANWISE_INCIDENT_SIGNATURE;
    static constexpr sanwise_incident_signature functions{width, call};
};

} // namespace sanwise
