"""NewsVol's engine: does this news tell anything that prices did not?"""
