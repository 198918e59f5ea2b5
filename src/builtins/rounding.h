/* The rounding mode in a built-in's name, as the linker passes it to the library. C and OpenCL C include this file. */
#pragma once

enum lw_rounding { LW_DEFAULT_ROUNDING, LW_TOWARD_NEAREST, LW_TOWARD_ZERO, LW_TOWARD_POSITIVE, LW_TOWARD_NEGATIVE };
