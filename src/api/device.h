/* What the queries need to know of partitions. */
#pragma once

#include <CL/cl.h>

/* Those that divide the device. */
cl_device_affinity_domain lw_affinity_domains(cl_device_id device);
