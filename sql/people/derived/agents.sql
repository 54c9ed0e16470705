-- name: tables
-- The reachable commits that have a coding agent behind them.
create or replace table derived.agents (hash varchar, agent varchar);

-- name: add
insert into derived.agents
select hash, coalesce(
    rules.agent_of(lower(author), lower(author_email)),
    case when ends_with(author, ' (aider)') then 'Aider' end,
    case when rules.may_credit_agent(subject, body) then rules.credited_agents(subject, body)[1] end
) as agent
from raw.commits
semi join (from derived.commits where staging.is_among(hash, $hashes)) using (hash)
where agent is not null
