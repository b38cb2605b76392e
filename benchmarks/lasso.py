"""The rolling LASSO's speed beside R's sparse cv.glmnet, on simulated designs of the paper's size.

python benchmarks/lasso.py             CPU time per window on one core, and peak memory
python benchmarks/lasso.py --workers   two worker processes against one, across stocks
"""

import argparse
import resource
import sys
import time

from lasso_design import HAR_COLUMNS, STOCKS, simulate
from lasso_glmnet import cv_glmnet
from scipy import sparse
from threadpoolctl import threadpool_limits

from newsvol import rolling_lasso
from newsvol.jobs.pool import WorkerPool
from newsvol.jobs.progress import Progress
from newsvol.models.lasso import fit_windows

WINDOW = 1000
PAPER_ROWS = 2531


def against_glmnet(days: int, glmnet_windows: int, seed: int) -> None:
    """glmnet starts each window afresh, so a few, spread over the same days, give its time for one."""
    print("stock      HAR columns  daily ms  every 22 ms  glmnet ms  daily ratio")
    for stock in STOCKS:
        X, y = simulate(stock, PAPER_ROWS, seed)
        monthly = [slice(start, start + WINDOW) for start in range(0, PAPER_ROWS - WINDOW, 22)]
        starts = [days * (2 * i + 1) // (2 * glmnet_windows) for i in range(glmnet_windows)]
        sample = [slice(start, start + WINDOW) for start in starts]
        fit_windows(X, y, monthly[:1])
        for label, unpenalised in (("penalised", ()), ("unpenalised", HAR_COLUMNS)):
            began = time.process_time()
            rolling_lasso(X[: WINDOW + days], y[: WINDOW + days], WINDOW, unpenalised=unpenalised)
            daily = (time.process_time() - began) / days
            began = time.process_time()
            fit_windows(X, y, monthly, unpenalised=unpenalised)
            every_22 = (time.process_time() - began) / len(monthly)
            glmnet = cv_glmnet(X, y, sample, unpenalised)["seconds"].mean()
            times = f"{daily * 1e3:8.1f} {every_22 * 1e3:12.1f} {glmnet * 1e3:10.0f}"
            print(f"{stock:10} {label:12} {times} {glmnet / daily:11.0f}x", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Peak memory, with the simulation: {peak / 1e6:,.0f} MB")


def forecast(design: tuple[sparse.csc_array, list[float]]) -> list[float]:
    return rolling_lasso(*design, WINDOW).forecasts.tolist()


def across_workers(days: int, stocks: int, seed: int) -> None:
    designs = [simulate("typical", WINDOW + days, seed + stock) for stock in range(stocks)]
    seconds, forecasts = {}, {}
    for workers in (1, 2):
        with WorkerPool(workers) as pool:
            progress = Progress(pool=pool)
            # Starting the workers and loading the compiled code are paid once, not for each stock.
            list(progress.map(forecast, designs[:workers]))
            began = time.perf_counter()
            forecasts[workers] = list(progress.map(forecast, designs))
            seconds[workers] = time.perf_counter() - began
        print(f"{workers} working: {seconds[workers]:.1f} s for {stocks} stocks of {days} days", flush=True)
    print(f"Ratio {seconds[1] / seconds[2]:.2f}x; identical forecasts: {forecasts[1] == forecasts[2]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--workers", action="store_true")
    parser.add_argument("--days", type=int, default=120, help="daily refits for each stock")
    parser.add_argument("--glmnet-windows", type=int, default=2)
    parser.add_argument("--stocks", type=int, default=8, help="with --workers")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with threadpool_limits(1):
        if options.workers:
            across_workers(options.days, options.stocks, options.seed)
        else:
            against_glmnet(options.days, options.glmnet_windows, options.seed)
