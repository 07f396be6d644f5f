// What the kernels that measure spacings tell the later ones, and the host.
#pragma once

enum { kGreatestSpacing, kGaveUp, kSpacingNotes };
