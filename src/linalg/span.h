#pragma once

#include "core/context.h"
#include "core/types.h"

namespace bayeskern {

// Makes the columns orthonormal, and keeps the space that they span. A column that adds nothing to
// that space becomes 0, or a direction outside it.
void orthonormalize(Context& context, MatrixRef columns);

}  // namespace bayeskern
