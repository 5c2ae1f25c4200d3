"""Rewards for many rollouts: pools, batches, adapters for trainers, and the means to measure a judge."""

from ira_dsl.training.batch import run_batch as run_batch
from ira_dsl.training.jobs import Job as Job
from ira_dsl.training.jobs import JobResult as JobResult
from ira_dsl.training.pool import Pool as Pool
