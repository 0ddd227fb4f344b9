/* The interface of signature plugins that describe a whole incident, for `record` and `recall`.
 * plugin.h has the rules on memory, threads and errors; C++ authors use signature.hpp. */
#ifndef SANWISE_SIGNATURE_H
#define SANWISE_SIGNATURE_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C. */
#include <sanwise/monitoring.h>

#define SANWISE_MOST_SIGNATURE_WIDTH 64

#define SANWISE_INCIDENT_SIGNATURE "signature/incident/1"
typedef struct sanwise_incident_signature {
    /* How many numbers describe one metric: from 1 to SANWISE_MOST_SIGNATURE_WIDTH. */
    uint32_t width;
    /* Says how each metric behaved in the failure: `width` finite numbers for the first metric,
     * then for the next. They are about 0 for a metric that did not move; a length of 0.2 is the
     * least that counts, and 1 is a plain change. The host pairs the metrics of two incidents and
     * compares directions, so the numbers should depend on neither units nor names.
     *
     * The series has a failed row, and a healthy one in `values` or `healthy`. */
    sanwise_status (*sign)(const sanwise_host* host, const sanwise_series* series,
                           float* signature);
} sanwise_incident_signature;

/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
