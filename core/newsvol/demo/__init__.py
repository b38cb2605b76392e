"""The simulated market: invented companies, news and prices, with known effects planted in them or none."""

from newsvol.demo.simulation import INDEX, ORIGIN, is_simulated, simulate, write_demo

__all__ = ["INDEX", "ORIGIN", "is_simulated", "simulate", "write_demo"]
