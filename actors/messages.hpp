#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/typed_actor.hpp>

#include "actors/scan/block_read.hpp"
#include "async/signal.hpp"
#include "config/config.hpp"
#include "core/scan/chain_status.hpp"
#include "core/scan/progress.hpp"
#include "core/scan/watch_list.hpp"

// This file declares every message, and the interface of every actor.
//
//     supervisor ─┬─ chain supervisor ─┬─ provider × n
//                 │                    ├─ height ──► feed ◄──► poller × shards
//                 │                    ├─ confirmer ◄──┘      ▲
//                 │                    ├─ auditor ────────────┤
//                 │                    ├─ address loader ─────┘
//                 │                    ├─ witness, gap filler, reconciler
//                 │                    └─ mempool watcher, sweeper, payer
//                 └─ notifier × endpoints
//
// The height actor reaches the feed through the chain supervisor.
//
// CAF does not limit the size of a mailbox. So work is sent as requests, and each sender limits the
// number of its unanswered requests. Each answer allows the sender to send one more request.
namespace depositd {

/// The result of a request. CAF passes messages as constants, so the result is behind a pointer,
/// which lets the requester move a large result out.
template <class T>
struct Answer {
  std::shared_ptr<ValueOrError<T>> result;
};

struct Done {};

/// Tells a waiting actor that its timer or its I/O has finished. The actor then runs `step`.
struct Resume {
  std::function<void()> step;
};

/// The order in which a provider serves calls. Polls of the head go first. Rereads, such as the
/// audit's, get the capacity that is left.
enum class CallPriority { high, normal, low };

/// Call the provider when its rate limit allows.
struct CallProvider {
  using Result = Reply;
  Query query;
  CallPriority priority = CallPriority::normal;
};

/// The chain's latest head, and its latest final block.
struct Heights {
  Header head;
  std::optional<Header> finalized;
};

/// Ask a provider for the head, now.
struct AskHead {
  using Result = BlockHeight;
  const ChainConfig* chain = nullptr;
};

/// Ask a provider about one transaction.
struct Inspect {
  using Result = Inspection;
  const ChainConfig* chain = nullptr;
  TxHash tx_hash;
};

/// Watch these addresses from now on.
struct Watch {
  using Result = Done;
  std::vector<Address> addresses;
};

/// Give the pollers every address that has been stored so far.
struct Refresh {
  using Result = Done;
};

/// Return the transfers whose recipient or sender, given as a fingerprint, may be in this shard.
struct Match {
  using Result = Transfers;
  struct Candidate {
    Fingerprint party = 0;
    std::size_t place = 0;
  };
  std::shared_ptr<const Transfers> transfers;
  std::vector<Candidate> candidates;
};

/// Ask the provider with this number about each of the shard's addresses.
struct Poll {
  using Result = AddressTransfers;
  BlockBatch batch;
  std::size_t provider = 0;
};

struct CountAddresses {
  using Result = std::size_t;
};

/// Store this step of the scan. The confirmer answers when the step is durable.
struct Commit {
  /// The maximum number of uncommitted steps. When the store is slow, the scan waits.
  static constexpr std::size_t window = 12;

  using Result = Done;
  std::shared_ptr<const ScanProgress> progress;
};

/// The confirmer has stored a step of the scan. The flags tell which actors may have new work.
struct Committed {
  ScanPosition position;
  bool made_events = false;
  bool may_have_overdue = false;
  bool awaits_witness = false;
  bool has_new_gap = false;
};

/// The scan reads in rounds, so even a healthy scan is up to this many blocks behind the head.
struct PlannedLag {
  BlockCount blocks = 0;
};

/// Reports what is wrong with one part of a chain. An empty `text` means that the error is over.
struct ChainError {
  /// An error in any part from `pipeline` to `dispute` keeps deposits from being seen or credited.
  enum class Part {
    pipeline,
    head,
    finality,
    scan,
    coverage,
    dispute,
    provider,
    lag,
    waiver,
    audit,
    miss,
    quota,
    silence,
    reconciliation,
    mempool,
    gap,
    malformed
  };

  Part part = Part::pipeline;
  std::string text;
  bool halts = false;
  /// The provider's name, if the error is about one provider.
  std::string subject;
};

struct AskChainStatus {
  using Result = ChainStatus;
  const ChainConfig* chain = nullptr;
};

/// There may be new work in the store.
struct Wake {};

/// What the store says about this process's role for one chain. The supervisor sends this message
/// after every heartbeat, usually with no change.
struct ChainLease {
  /// True if this process is the one that follows the chain.
  bool leads = false;
  bool sweeps = false;
  bool pays = false;
  /// `revision` rises when an operator changes the chain. `jobs` rises when an operator asks for a
  /// rescan, a report or a sweep.
  std::int64_t revision = 0;
  std::int64_t jobs = 0;
};

/// Send the heartbeat to the store now, because a change has been announced there.
struct PollStore {};

template <class Request>
using Answers = caf::replies_to<Request>::template with<Answer<typename Request::Result>>;

template <class... Handlers>
using Interface = caf::typed_actor<caf::reacts_to<Resume>, Handlers...>;

using caf::reacts_to;

using ProviderActor = Interface<Answers<CallProvider>>;
using HeightActor = Interface<Answers<AskHead>, Answers<Inspect>, reacts_to<Wake>>;
using AddressLoaderActor = Interface<Answers<Refresh>>;
using ReconcilerActor = Interface<reacts_to<Wake>>;
using FeedActor = Interface<reacts_to<Heights>>;
using PollerActor =
    Interface<Answers<Watch>, Answers<Match>, Answers<Poll>, Answers<CountAddresses>>;
using ConfirmerActor = Interface<Answers<Commit>>;
using MempoolWatcherActor = Interface<>;
using NotifierActor = Interface<reacts_to<Wake>>;
using WitnessActor = Interface<reacts_to<Wake>>;
using SweeperActor = Interface<reacts_to<Wake>>;
using PayerActor = Interface<>;
using RateReaderActor = Interface<>;
using AuditorActor = Interface<reacts_to<Committed>, reacts_to<Wake>>;
using GapFillerActor = Interface<reacts_to<Committed>, reacts_to<Wake>>;
using ChainActor = Interface<Answers<AskHead>, Answers<Inspect>, Answers<AskChainStatus>,
                             reacts_to<ChainLease>, reacts_to<Heights>, reacts_to<Committed>,
                             reacts_to<PlannedLag>, reacts_to<ChainError>, reacts_to<Wake>>;
using SupervisorActor = Interface<Answers<AskHead>, Answers<Inspect>, Answers<AskChainStatus>,
                                  reacts_to<Wake>, reacts_to<PollStore>>;

}  // namespace depositd

// Messages never leave the process, so they need no serialization.
template <class T>
struct caf::allowed_unsafe_message_type<depositd::Answer<T>> : std::true_type {};
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Resume)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::CallProvider)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Heights)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::AskHead)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Inspect)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Watch)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Match)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Poll)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::CountAddresses)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Commit)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Committed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::ChainError)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::AskChainStatus)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Wake)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::PollStore)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::ChainLease)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::Refresh)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(depositd::PlannedLag)
