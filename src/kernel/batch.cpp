#include "kernel/batch.h"

#include <cmath>
#include <utility>

#include "kernel/stationary.h"

namespace bayeskern {
namespace {

// Serves any kernel, one set at a time.
class BlockBatch final : public KernelBatch {
 public:
  BlockBatch(const Kernel& kernel, Index size)
      : kernel_(kernel), size_(size), block_(size, size), values_(triangle(size)) {}

  const Packs& evaluate(Context& context, const IndexList& sets) override {
    sets_ = sets;
    for (Index lane = 0; lane < kLanes; ++lane) {
      kernel_.block(context, set(lane), set(lane), block_);
      for (Index i = 0; i < size_; ++i) {
        for (Index j = 0; j <= i; ++j) values_[triangle(i) + j][lane] = block_(j, i);
      }
    }
    return values_;
  }

  void gradient(Context& context, const Packs& sensitivity, Packs& out) override {
    const Index first = length(out);
    out.resize(first + kernel_.parameter_count());
    block_.setZero();
    for (Index lane = 0; lane < kLanes; ++lane) {
      for (Index i = 0; i < size_; ++i) {
        for (Index j = 0; j <= i; ++j) block_(j, i) = sensitivity[triangle(i) + j][lane];
      }
      const Vector own = kernel_.gradient(context, set(lane), set(lane), block_);
      for (Index p = 0; p < own.size(); ++p) out[first + p][lane] = own[p];
    }
  }

 private:
  IndexSpan set(Index lane) const { return IndexSpan(sets_).segment(lane * size_, size_); }

  const Kernel& kernel_;
  Index size_;
  IndexList sets_;
  Matrix block_;
  Packs values_;
};

using Parts = std::vector<std::unique_ptr<KernelBatch>>;

class SumBatch final : public KernelBatch {
 public:
  SumBatch(Parts parts, Index size) : parts_(std::move(parts)), values_(triangle(size)) {}

  const Packs& evaluate(Context& context, const IndexList& sets) override {
    values_ = parts_[0]->evaluate(context, sets);
    for (Index k = 1; k < length(parts_); ++k) {
      flat(values_) += flat(parts_[k]->evaluate(context, sets));
    }
    return values_;
  }

  void gradient(Context& context, const Packs& sensitivity, Packs& out) override {
    for (const auto& part : parts_) part->gradient(context, sensitivity, out);
  }

 private:
  Parts parts_;
  Packs values_;
};

class ProductBatch final : public KernelBatch {
 public:
  ProductBatch(Parts parts, Index size)
      : parts_(std::move(parts)), factors_(parts_.size()), values_(triangle(size)) {}

  const Packs& evaluate(Context& context, const IndexList& sets) override {
    flat(values_).setOnes();
    for (Index k = 0; k < length(parts_); ++k) {
      factors_[k] = &parts_[k]->evaluate(context, sets);
      flat(values_).array() *= flat(*factors_[k]).array();
    }
    return values_;
  }

  void gradient(Context& context, const Packs& sensitivity, Packs& out) override {
    for (Index k = 0; k < length(parts_); ++k) {
      chained_ = sensitivity;
      for (Index other = 0; other < length(parts_); ++other) {
        if (other != k) flat(chained_).array() *= flat(*factors_[other]).array();
      }
      parts_[k]->gradient(context, chained_, out);
    }
  }

 private:
  Parts parts_;
  std::vector<const Packs*> factors_;
  Packs values_;
  Packs chained_;
};

}  // namespace

// Every step runs on all the lanes at once.
class StationaryKernel::Batch final : public KernelBatch {
 public:
  Batch(const StationaryKernel& kernel, Index size, bool with_gradient)
      : kernel_(kernel),
        size_(size),
        dimensions_(kernel.inputs_.left.cols()),
        points_(size * dimensions_),
        by_column_(dimensions_),
        values_(triangle(size)),
        slopes_(with_gradient ? triangle(size) : 0) {}

  const Packs& evaluate(Context& context, const IndexList& sets) override {
    gather(sets);
    context.simd().batch.distances(points(), values_.data());
    const Profile& profile = *kernel_.profile_;
    if (slopes_.empty()) {
      profile.apply(context, kernel_.rate(), kernel_.variance_, flat(values_));
      return values_;
    }
    if (profile.has_shape()) by_shape_ = values_;
    profile.apply_with_slope(context, kernel_.rate(), kernel_.variance_, flat(values_),
                             flat(slopes_));
    return values_;
  }

  void gradient(Context& context, const Packs& sensitivity, Packs& out) override {
    const simd::BatchPrimitives& batch = context.simd().batch;
    batch.weigh_distances(points(), sensitivity.data(), slopes_.data(), by_column_.data());
    if (kernel_.isotropic()) {
      Pack& sum = out.emplace_back();
      for (const Pack& column : by_column_) {
        for (Index lane = 0; lane < kLanes; ++lane) sum[lane] += kernel_.rate() * column[lane];
      }
    } else {
      out.insert(out.end(), by_column_.begin(), by_column_.end());
    }
    if (kernel_.profile_->has_shape()) {
      kernel_.profile_->apply_shape_slope(kernel_.rate(), flat(by_shape_));
      flat(by_shape_).array() *= flat(values_).array();
      batch.dot(sensitivity.data(), by_shape_.data(), length(values_), &out.emplace_back());
    }
    batch.dot(sensitivity.data(), values_.data(), length(values_), &out.emplace_back());
  }

 private:
  simd::PointSets points() const {
    const Index codes = kernel_.distances_.codes();
    return {points_.data(), size_, dimensions_ - codes, codes, kBetweenLevels};
  }

  // Each set is moved to its last point, which keeps the digits in which its points differ.
  void gather(const IndexList& sets) {
    for (Index k = 0; k < dimensions_; ++k) {
      const double* column = kernel_.inputs_.left.col(k).data();
      const double scale = kernel_.isotropic() ? 1 : kernel_.inverse_lengthscales_[k];
      for (Index lane = 0; lane < kLanes; ++lane) {
        const Index* set = &sets[lane * size_];
        const double origin = column[set[size_ - 1]];
        for (Index i = 0; i < size_; ++i) {
          points_[i * dimensions_ + k][lane] = (column[set[i]] - origin) * scale;
        }
      }
    }
  }

  const StationaryKernel& kernel_;
  Index size_;
  Index dimensions_;
  Packs points_;
  Packs by_column_;
  Packs values_;
  Packs slopes_;
  Packs by_shape_;
};

std::unique_ptr<KernelBatch> Kernel::batch(Index size, bool /*with_gradient*/) const {
  return std::make_unique<BlockBatch>(*this, size);
}

std::unique_ptr<KernelBatch> StationaryKernel::batch(Index size, bool with_gradient) const {
  return std::make_unique<Batch>(*this, size, with_gradient);
}

std::unique_ptr<KernelBatch> sum_batch(Parts parts, Index size) {
  return std::make_unique<SumBatch>(std::move(parts), size);
}

std::unique_ptr<KernelBatch> product_batch(Parts parts, Index size) {
  return std::make_unique<ProductBatch>(std::move(parts), size);
}

}  // namespace bayeskern
