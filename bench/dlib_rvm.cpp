#include <Rcpp.h>
#include <dlib/svm.h>

#include <vector>

// Trains dlib's RVM with a Gaussian kernel and returns its number of vectors. Classes are -1 and 1.
// [[Rcpp::export]]
int dlib_rvm(const Rcpp::NumericMatrix& x, const std::vector<double>& y, double gamma,
             bool classify) {
  using Sample = dlib::matrix<double, 0, 1>;
  using Kernel = dlib::radial_basis_kernel<Sample>;
  std::vector<Sample> samples(x.nrow(), Sample(x.ncol()));
  for (int i = 0; i < x.nrow(); ++i) {
    for (int j = 0; j < x.ncol(); ++j) samples[i](j) = x(i, j);
  }
  const auto train = [&](auto trainer) {
    trainer.set_kernel(Kernel(gamma));
    return static_cast<int>(trainer.train(samples, y).basis_vectors.size());
  };
  return classify ? train(dlib::rvm_trainer<Kernel>())
                  : train(dlib::rvm_regression_trainer<Kernel>());
}
