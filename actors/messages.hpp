#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/typed_actor.hpp>

#include "actors/scan/reading.hpp"
#include "async/signal.hpp"
#include "config/config.hpp"
#include "core/scan/chain_status.hpp"
#include "core/scan/progress.hpp"
#include "core/scan/watch_list.hpp"

// Every message, and every actor's interface.
//
//     supervisor ─┬─ chain supervisor ─┬─ provider × n
//                 │                    ├─ height ──► feed ◄──► poller × shards
//                 │                    ├─ confirmer ◄──┘      ▲
//                 │                    ├─ auditor ────────────┤
//                 │                    ├─ registrar ──────────┘
//                 │                    └─ witness, gap filler, reconciler, lookout, sweeper
//                 └─ notifier × endpoints
//
// Mailboxes have no bound of their own. So work travels as requests, and each sender keeps a
// bounded number unanswered: the answer is the credit to send another.
namespace depositd {

/// The result of a request. CAF passes messages as constants, and the pointer lets the asker move
/// a large result out.
template <class T>
struct Answer {
  std::shared_ptr<Settled<T>> result;
};

struct Done {};

/// Carries the end of a timer or of I/O back to the actor that waits for it.
struct Resume {
  std::function<void()> step;
};

/// Head polls go first, and second readings take what is left.
enum class CallPriority { high, normal, low };

/// Call the provider when its rate limit allows.
struct CallProvider {
  using Result = Reply;
  Query query;
  CallPriority priority = CallPriority::normal;
};

/// The latest news of the chain.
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

/// Give the pollers every address that is stored by now.
struct Refresh {
  using Result = Done;
};

/// Which of these transfers may concern the shard's addresses?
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

/// Store this step of the scan. Answered when it is durable.
struct Commit {
  /// So many may be uncommitted. When the store is slow, the scan waits.
  static constexpr std::size_t window = 12;

  using Result = Done;
  std::shared_ptr<const ScanProgress> progress;
};

struct Committed {
  ScanPosition position;
  bool made_events = false;
  bool may_have_overdue = false;
  bool awaits_witness = false;
  bool has_new_gap = false;
};

/// The scan goes in rounds, and so is up to this far behind the head when all is well.
struct PlannedLag {
  BlockCount blocks = 0;
};

/// What is wrong with one part of a chain; no text if nothing is any more.
struct ChainError {
  /// Those up to `dispute` keep deposits from being seen or credited.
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
  /// A provider's name, if it is about one.
  std::string subject;
};

struct AskChainStatus {
  using Result = ChainStatus;
  const ChainConfig* chain = nullptr;
};

/// There may be new work in the store.
struct Wake {};

/// The store's word on one chain. It comes again and again, mostly unchanged.
struct ChainLease {
  /// This process is the one that follows it.
  bool leads = false;
  bool sweeps = false;
  /// These rise when an operator changes it, and when one asks for a rescan, a report or a sweep.
  std::int64_t revision = 0;
  std::int64_t jobs = 0;
};

/// Report to the store now: something has been announced there.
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
