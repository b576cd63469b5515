@echo off
rem Start Boundary Explorer, installing what it needs first. Arguments are passed on.
setlocal
call "%~dp0setup.cmd" ""
if not "%errorlevel%"=="0" exit /b 1
"%python%" "%root%\main.py" %*
exit /b %errorlevel%
