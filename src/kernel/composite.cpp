#include "kernel/composite.h"

#include <memory>
#include <utility>

#include "simd/primitives.h"

namespace bayeskern {
namespace {

// A function of its parts' values, element by element. The chain rule is applied here, so a
// subclass only gives that function and its partial derivatives.
class CompositeKernel : public Kernel {
 public:
  explicit CompositeKernel(std::vector<KernelPointer> parts)
      : Kernel(parts.at(0)->rows(), parts.at(0)->columns()), parts_(std::move(parts)) {
    for (const KernelPointer& part : parts_) {
      require(part->rows() == rows() && part->columns() == columns(),
              "The parts of a kernel differ in size.");
      parameter_count_ += part->parameter_count();
    }
  }

  Index parameter_count() const final { return parameter_count_; }

  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override {
    Vector gradient(parameter_count_);
    Index start = 0;
    for (Index k = 0; k < part_count(); ++k) {
      Matrix chained = sensitivity;
      times_derivative(context, rows, columns, k, chained);
      const Vector piece = part(k).gradient(context, rows, columns, chained);
      gradient.segment(start, piece.size()) = piece;
      start += piece.size();
    }
    return gradient;
  }

 protected:
  Index part_count() const { return length(parts_); }
  const Kernel& part(Index k) const { return *parts_[k]; }

  std::vector<std::unique_ptr<KernelBatch>> part_batches(Index size, bool with_gradient) const {
    std::vector<std::unique_ptr<KernelBatch>> batches;
    batches.reserve(parts_.size());
    for (const KernelPointer& part : parts_) batches.push_back(part->batch(size, with_gradient));
    return batches;
  }

  // Multiplies `values` by the derivative of this kernel with respect to part k.
  virtual void times_derivative(Context& context, IndexSpan rows, IndexSpan columns, Index k,
                                MatrixRef values) const = 0;

 private:
  std::vector<KernelPointer> parts_;
  Index parameter_count_ = 0;
};

class SumKernel final : public CompositeKernel {
 public:
  using CompositeKernel::CompositeKernel;

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override {
    part(0).block(context, rows, columns, out);
    for (Index k = 1; k < part_count(); ++k) out += part(k).evaluate(context, rows, columns);
  }

  std::unique_ptr<KernelBatch> batch(Index size, bool with_gradient) const override {
    return sum_batch(part_batches(size, with_gradient), size);
  }

 private:
  void times_derivative(Context& /*context*/, IndexSpan /*rows*/, IndexSpan /*columns*/,
                        Index /*k*/, MatrixRef /*values*/) const override {}
};

class ProductKernel final : public CompositeKernel {
 public:
  using CompositeKernel::CompositeKernel;

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override {
    part(0).block(context, rows, columns, out);
    times_derivative(context, rows, columns, 0, out);
  }

  std::unique_ptr<KernelBatch> batch(Index size, bool with_gradient) const override {
    return product_batch(part_batches(size, with_gradient), size);
  }

 private:
  void times_derivative(Context& context, IndexSpan rows, IndexSpan columns, Index k,
                        MatrixRef values) const override {
    for (Index other = 0; other < part_count(); ++other) {
      if (other != k) values.array() *= part(other).evaluate(context, rows, columns).array();
    }
  }
};

class PowerKernel final : public CompositeKernel {
 public:
  PowerKernel(KernelPointer part, int degree)
      : CompositeKernel({std::move(part)}), degree_(degree) {}

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override {
    out = whole_power(part(0).evaluate(context, rows, columns), degree_);
  }

 private:
  void times_derivative(Context& context, IndexSpan rows, IndexSpan columns, Index /*k*/,
                        MatrixRef values) const override {
    values.array() *=
        whole_power(part(0).evaluate(context, rows, columns), degree_ - 1, degree_).array();
  }

  int degree_;
};

class ExponentialKernel final : public CompositeKernel {
 public:
  explicit ExponentialKernel(KernelPointer part) : CompositeKernel({std::move(part)}) {}

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const override {
    part(0).block(context, rows, columns, out);
    for (Index j = 0; j < out.cols(); ++j) context.simd().exp(out.col(j).data(), out.rows(), 1, 1);
  }

 private:
  void times_derivative(Context& context, IndexSpan rows, IndexSpan columns, Index /*k*/,
                        MatrixRef values) const override {
    values.array() *= evaluate(context, rows, columns).array();
  }
};

class ModulatedKernel : public CompositeKernel {
 public:
  ModulatedKernel(KernelPointer part, Amplitudes amplitudes)
      : CompositeKernel({std::move(part)}), amplitudes_(std::move(amplitudes)) {
    require(amplitudes_.left.size() == rows() && amplitudes_.right.size() == columns(),
            "A kernel needs an amplitude for each input.");
  }

  void block(Context& context, IndexSpan rows, IndexSpan columns, MatrixRef out) const final {
    part(0).block(context, rows, columns, out);
    times_derivative(context, rows, columns, 0, out);
  }

 protected:
  const Amplitudes& amplitudes() const { return amplitudes_; }

 private:
  void times_derivative(Context& /*context*/, IndexSpan rows, IndexSpan columns, Index /*k*/,
                        MatrixRef values) const final {
    const Vector left = select(amplitudes_.left, rows);
    for (Index j = 0; j < columns.size(); ++j) {
      values.col(j).array() *= left.array() * amplitudes_.right[columns[j]];
    }
  }

  Amplitudes amplitudes_;
};

class NormalizedKernel final : public ModulatedKernel {
 public:
  NormalizedKernel(KernelPointer part, Amplitudes amplitudes, KernelPointer on_left,
                   KernelPointer on_right)
      : ModulatedKernel(std::move(part), std::move(amplitudes)),
        on_left_(std::move(on_left)),
        on_right_(std::move(on_right)) {
    const auto matches = [&](const Kernel& square, Index size) {
      return square.rows() == size && square.columns() == size &&
             square.parameter_count() == parameter_count();
    };
    require(matches(*on_left_, rows()) && matches(*on_right_, columns()),
            "The parts of a normalised kernel do not match.");
  }

  Vector gradient(Context& context, IndexSpan rows, IndexSpan columns,
                  const ConstMatrixRef& sensitivity) const override {
    const Matrix weights = evaluate(context, rows, columns).cwiseProduct(sensitivity);
    return ModulatedKernel::gradient(context, rows, columns, sensitivity) +
           amplitude_gradient(context, *on_left_, rows, amplitudes().left,
                              weights.rowwise().sum()) +
           amplitude_gradient(context, *on_right_, columns, amplitudes().right,
                              weights.colwise().sum().transpose());
  }

 private:
  // The sum of weights * d log f, where d log f = -f^2 dk(x, x) / 2.
  static Vector amplitude_gradient(Context& context, const Kernel& square, IndexSpan inputs,
                                   const Vector& amplitudes, const Vector& weights) {
    Vector gradient = Vector::Zero(square.parameter_count());
    Matrix weight(1, 1);
    for (Index i = 0; i < inputs.size(); ++i) {
      weight(0, 0) = -weights[i] * amplitudes[inputs[i]] * amplitudes[inputs[i]] / 2;
      gradient += square.gradient(context, inputs.segment(i, 1), inputs.segment(i, 1), weight);
    }
    return gradient;
  }

  KernelPointer on_left_;
  KernelPointer on_right_;
};

}  // namespace

KernelPointer make_sum(std::vector<KernelPointer> parts) {
  return std::make_shared<SumKernel>(std::move(parts));
}

KernelPointer make_product(std::vector<KernelPointer> parts) {
  return std::make_shared<ProductKernel>(std::move(parts));
}

KernelPointer make_power(KernelPointer part, int degree) {
  return std::make_shared<PowerKernel>(std::move(part), degree);
}

KernelPointer make_exponential(KernelPointer part) {
  return std::make_shared<ExponentialKernel>(std::move(part));
}

KernelPointer make_modulated(KernelPointer part, Amplitudes amplitudes) {
  return std::make_shared<ModulatedKernel>(std::move(part), std::move(amplitudes));
}

KernelPointer make_normalized(KernelPointer part, Amplitudes amplitudes, KernelPointer on_left,
                              KernelPointer on_right) {
  return std::make_shared<NormalizedKernel>(std::move(part), std::move(amplitudes),
                                            std::move(on_left), std::move(on_right));
}

}  // namespace bayeskern
