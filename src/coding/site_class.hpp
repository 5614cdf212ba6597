#pragma once

#include "core/notices.hpp"
#include "io/callable_mask.hpp"
#include "windrow/scan.hpp"

namespace windrow::coding {

/// The bases that are of the class in every gene that codes with them, judged on the reference.
/// Says which genes were left out. Throws Error if no base results.
CallableMask bases_of_class(const SiteClass& wanted, const Notices& notices);

}  // namespace windrow::coding
