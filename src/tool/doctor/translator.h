#pragma once

#include "tool/doctor/examination.h"

/* Finds the SPIR-V translator, and has it translate a module. The compiler must work. */
void lw_examine_translator(struct lw_examination *exam);
