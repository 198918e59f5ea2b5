/* What `lanewise doctor --fix` does. Each is an lw_mender, and says on stderr why it failed. */
#pragma once

#include "tool/doctor/examination.h"

lw_mender lw_mend_icd, lw_mend_by_removal, lw_mend_registration, lw_mend_order, lw_mend_record, lw_mend_cache;
