#include "harness/backends/mpi/mpi.h"
#include "variants/edges/band_filter.h"

namespace pixbench::mpi {
namespace {

/// A view's pixels as one message, wherever its rows and planes lie.
class Pixels {
 public:
  explicit Pixels(const ConstView& view) {
    MPI_Datatype plane = MPI_DATATYPE_NULL;
    MPI_Type_create_hvector(static_cast<int>(view.height), static_cast<int>(view.width),
                            view.row_stride, MPI_UINT8_T, &plane);
    MPI_Type_create_hvector(static_cast<int>(view.planes), 1, view.plane_stride, plane, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&plane);
  }
  Pixels(const Pixels&) = delete;
  Pixels& operator=(const Pixels&) = delete;
  /// Messages that are under way keep their type.
  ~Pixels() { MPI_Type_free(&type); }

  MPI_Datatype type = MPI_DATATYPE_NULL;
};

class HaloExchange {
 public:
  HaloExchange(const Shape& image, Context& context)
      : job_(job_of(context)),
        image_(image),
        own_(job_.rows_of(job_.rank())),
        needed_(needed_for(own_)),
        filter_(make_band_filter(image.width, context)) {
    ghosts_.resize((needed_.count() - own_.count()) * image.width * image.planes);
    // Where bands are thinner than the ghost zone, its rows come from several ranks.
    for (int rank = 0; rank < job_.ranks(); ++rank) {
      const Rows theirs = job_.rows_of(rank);
      if (rank != job_.rank() && theirs.within(needed_).count() > 0) neighbours_.push_back(rank);
    }
  }

  void operator()(Inputs inputs, Outputs outputs, Context& /*context*/) {
    if (own_.count() == 0) return;
    const View ghosts = View::dense(
        ghosts_.data(), {image_.type, image_.width, needed_.count() - own_.count(), image_.planes});
    const View above = ghosts.band(0, own_.begin - needed_.begin);
    const View below = ghosts.band(above.height, needed_.end - own_.end);

    requests_.clear();
    for (const int rank : neighbours_) {
      const Rows in = job_.rows_of(rank).within(needed_);
      const Rows out = needed_for(job_.rows_of(rank)).within(own_);
      const View to = rank < job_.rank() ? above.band(in.begin - needed_.begin, in.count())
                                         : below.band(in.begin - own_.end, in.count());
      const ConstView from = inputs[0].band(out.begin - own_.begin, out.count());
      MPI_Irecv(to.data, 1, Pixels(to).type, rank, 0, job_.communicator(),
                &requests_.emplace_back());
      MPI_Isend(from.data, 1, Pixels(from).type, rank, 0, job_.communicator(),
                &requests_.emplace_back());
    }

    const BandWithGhosts input{above, inputs[0], below, own_.begin, image_.height};
    Rows interior{own_.begin + (above.height > 0 ? edges_reach : 0),
                  own_.end - (below.height > 0 ? edges_reach : 0)};
    if (interior.count() == 0) interior = {own_.end, own_.end};
    // A large message moves only while MPI is being called.
    int arrived = 0;
    filter_(input, outputs[0], interior.begin, interior.end, [&] {
      if (arrived == 0)
        MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &arrived,
                    MPI_STATUSES_IGNORE);
    });
    job_.wait(requests_);
    filter_(input, outputs[0], own_.begin, interior.begin, {});
    filter_(input, outputs[0], interior.end, own_.end, {});
  }

 private:
  [[nodiscard]] Rows needed_for(const Rows& band) const {
    return band.count() == 0
               ? band
               : Rows{band.begin - edges_reach, band.end + edges_reach}.within({0, image_.height});
  }

  Job& job_;
  Shape image_;
  Rows own_, needed_;
  BandFilter filter_;
  std::vector<std::uint8_t> ghosts_;
  std::vector<int> neighbours_;
  std::vector<MPI_Request> requests_;
};

const Registration registration = mpi::register_variant(
    edges_suite(),
    on_highway<NoParams>({.name = "halo_exchange",
                          .idea = "Each rank filters the interior of its band while ghost rows "
                                  "travel, and then its rims.",
                          .prepare = [](const Shapes& shapes, const NoParams& /*params*/,
                                        Context& context) -> Prepared {
                            return HaloExchange(shapes.inputs[0], context);
                          }}));

}  // namespace
}  // namespace pixbench::mpi
